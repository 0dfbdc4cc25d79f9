% 1. Drop the notes below the table.
% 2. Drop the titles above the table.
% 3. Take the first row as the header.
% 4. Drop the rows that sum the rows above them and those like them: labelled "all shops".
% 5. Fill down "City".
% 6. Make a row of each value in every column but "City" and "Flavor" (one for each month).

cellogic_model(wrangle, 1).
sheet(season).
header(city).
header(flavor).
step(drop_notes(lone)).
step(drop_titles(lone)).
step(set_header(1)).
step(drop_totals(below, [label("all shops")])).
step(fill_down([named("City")])).
step(fold_columns(all_but([named("City"), named("Flavor")]), month)).
