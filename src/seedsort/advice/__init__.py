"""What can be learnt from sorted texts: pure functions on arrays and frames."""
