"""What any long job needs: its budget, memory, threads, workers and errors. It knows nothing of tours."""
