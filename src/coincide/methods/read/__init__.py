"""How a source would be read, shown without computing anything."""
