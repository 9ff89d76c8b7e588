"""The kinds of report, one module each, with a `report` that prints results as they come."""
