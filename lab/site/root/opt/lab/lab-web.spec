Name: lab-web
Version: %{month}
Release: 1
Summary: A package to update
License: GPL-3.0-or-later
BuildArch: noarch
AutoReqProv: no
# TripleO asks dnf for podman, which here came from apt.
Provides: podman

%description
A file that names the package's month.

%install
mkdir -p %{buildroot}/usr/share/lab-web
echo %{version} >%{buildroot}/usr/share/lab-web/month

%files
/usr/share/lab-web
