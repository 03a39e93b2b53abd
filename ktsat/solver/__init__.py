"""Finding a tour or a proof: the scheduler, and the engines that it runs."""
