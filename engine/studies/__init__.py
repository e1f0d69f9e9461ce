"""Many runs: compare, sweep and reproduce."""
