"""Punctuates SRT, WebVTT and Whisper's JSON. A file is edited in place and never rebuilt, so all else in it stays."""
