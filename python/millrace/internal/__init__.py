"""What is here may change in any release. Import the public names from `millrace`."""
