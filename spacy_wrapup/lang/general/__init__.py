"""Every language but English: notation from CLDR, and grammar on Universal Dependencies."""
