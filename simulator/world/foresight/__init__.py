"""What map worlds know about themselves that helps agents to look ahead."""
