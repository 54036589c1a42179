"""The binary tree, and ways to make one."""
