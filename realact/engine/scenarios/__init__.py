"""The state machines that give an interaction its course."""
