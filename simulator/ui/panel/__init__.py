"""The side panel of scores, which Watch and Edit share."""
