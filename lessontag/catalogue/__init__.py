"""What is stored: tables, resources, labels, jobs, search and files."""
