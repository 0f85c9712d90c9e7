"""Calls each provider through LiteLLM, and checks what is really sent and what it costs."""
