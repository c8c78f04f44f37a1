"""CPython keeps frames in blocks of 16 KB, and frees a block as soon as it is empty. A loop that
calls across a block's edge maps and unmaps memory each time, which costs a tenth of a test.
"""


def with_stack_room(function, *args):
    """Its own frame is so large that it gets a block of 1 MB, and leaves half to what it calls."""
    return function(*args)


with_stack_room.__code__ = with_stack_room.__code__.replace(co_stacksize=2**16)
