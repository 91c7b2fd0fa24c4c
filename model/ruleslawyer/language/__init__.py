"""The spec language. A spec is read and never run, so its words exist only as types, in __init__.pyi."""
