"""Every distinct content page of a site."""
