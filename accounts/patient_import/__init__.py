"""Read a patient list from a CSV or XLSX file, for the import page and the import command.

    bytes -> `delimited` or `workbook` -> `table` -> `columns` -> `rows` -> `duplicates`

A value with several plausible readings is reported, never guessed. Failures are raised as
`ValidationError`; its `code`, if any, is the `Option` that resolves the failure.
"""
