% In invoices, Amount = Tubs × Price.
% In invoices, Total = the sum of Amount to Delivery.

cellogic_model(check, 1).
formula(column(invoices, 'Amount'), multiply(column(invoices, 'Tubs'), column(invoices, 'Price')), number, every_record, 0.0, "In invoices, Amount = Tubs × Price").
formula(column(invoices, 'Total'), sum(across([column(invoices, 'Amount'), column(invoices, 'Delivery')])), number, every_record, 0.0, "In invoices, Total = the sum of Amount to Delivery").
