"""What people see of a resolved document: rewritten text, explanations, terminal and HTML views."""
