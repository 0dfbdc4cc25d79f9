"""Plain data: addresses, values, colors, sheets, tables and errors."""
