"""Every option, declared once. Python, the command line, the plan and the page all take it from here."""
