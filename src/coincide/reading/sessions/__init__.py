"""The proposer for sessions: data sheets, logs and exports, and the folders that they are kept in."""
