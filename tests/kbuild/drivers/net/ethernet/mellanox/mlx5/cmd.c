int network_driver;
