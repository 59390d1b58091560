int one_driver;
