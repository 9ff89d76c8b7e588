"""What each network is trained for: one module a network, all run by `kanwu.train.loop`."""
