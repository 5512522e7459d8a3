"""A plan in, and out the files of its rehearsal; what happened there in, and out its findings."""
