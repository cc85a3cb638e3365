"""make regress: which real rules compile differently than they did at some git revision."""
