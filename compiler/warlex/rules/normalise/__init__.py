"""IR to IR: gives each meaning one spelling."""
