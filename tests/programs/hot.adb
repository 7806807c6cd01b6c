--  Spends its time in a procedure that is inlined in one of a package.
--  Copyright (C) 2026 The eu-stackprof authors.
--  SPDX-License-Identifier: GPL-3.0-or-later

procedure Hot is
   package Work is
      procedure Churn with No_Inline;
   end Work;

   package body Work is
      type Word is mod 2 ** 32;
      State : Word := 1 with Volatile;

      procedure Step with Inline_Always is
      begin
         for Round in 1 .. 20_000_000 loop
            State := State * 31 + 7;
         end loop;
      end Step;

      procedure Churn is
      begin
         Step;
      end Churn;
   end Work;
begin
   Work.Churn;
end Hot;
