"""Interobserver agreement as behavior analysts compute it: event logs, the classic methods and whole studies."""
