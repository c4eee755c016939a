"""The sampled sound of `voice=clips`, as the files that firmware's clips.py plays."""
