"""`augment`: find the columns of other tables that help to predict a target, and join them on."""
