"""A folder for each kind of question, with its checks, working, notes, document and workbook."""
