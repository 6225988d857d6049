"""Hold validated data to the declared question, and assemble the result with its working."""
