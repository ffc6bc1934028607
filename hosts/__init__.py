"""Hosts translate between the outside world and the kernel. They hold no rule."""
