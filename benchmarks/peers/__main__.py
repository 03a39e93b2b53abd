"""A peer as a whole process, which prints its circuit as JSON:  python -m peers NAME TASK.json"""

import json
import os
import sys

from peers import solve
from peers.task import Task

name, path = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    task = Task(**json.load(file))
print(json.dumps(solve(name, task)), flush=True)
os._exit(0)  # ktsat does not wait for its memory to be freed either.
