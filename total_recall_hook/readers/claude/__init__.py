"""Claude models as readers. Start at `reader`. Only `api` imports the anthropic SDK."""
