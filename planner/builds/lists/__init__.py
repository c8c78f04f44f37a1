"""Reads a parts list as people type it, and makes a build of it.

`reader` runs these steps, and `document` makes the build file from the result:

1. `structure` finds the tables, headings and labels, and gives an entry for each line or cell.
2. `words` splits an entry into one segment for each part, with its kind and its count.
3. `facts` reads what a segment states, and `products` matches it to the catalog.
4. `occurrences` skips duplicates, and parts that are not in this machine.
5. `machine` skips what one build cannot hold.
"""
