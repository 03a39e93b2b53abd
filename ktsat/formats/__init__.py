"""Reading and writing: masks, numbered grids and the JSON document."""
