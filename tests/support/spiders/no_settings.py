"""The settings of a project that is not ours."""

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
