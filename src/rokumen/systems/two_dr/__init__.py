"""2DR BASIC. Comments cite the rule ids of docs/rules/2dr.md without their ``2DR-`` prefix."""
