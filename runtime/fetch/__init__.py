"""Gets pages: from files, archives and the network, behind the guards that hostile pages call for."""
