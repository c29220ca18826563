"""Print results. `formats` lists the output formats, and `report` has what they are given."""
