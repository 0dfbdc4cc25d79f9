"""One writer for each format. An .xlsx file is always written as a patch, on its source or on an empty package."""
