Name: lab-package
Version: %{number}
Release: 1
Summary: A package to update
License: GPL-3.0-or-later
BuildArch: noarch

%description
It has no files, and cannot be installed while a backup runs.

%pre -p <lua>
if posix.access("/run/backup.lock") then error("/run/backup.lock exists") end

%files
