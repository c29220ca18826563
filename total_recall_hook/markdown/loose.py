"""These names have moved to `front_matter`."""

from total_recall_hook.markdown.front_matter import YAML_KEY, yaml_error_line

__all__ = ["YAML_KEY", "yaml_error_line"]
