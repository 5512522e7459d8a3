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
A file that names the package's month, and an agent that runs on the host.

%install
mkdir -p %{buildroot}/usr/share/lab-web
echo %{version} >%{buildroot}/usr/share/lab-web/month
echo '%{?dies:sleep 3; echo "The agent has lost a library."; exit 1; }exec sleep infinity' >%{buildroot}/usr/share/lab-web/agent

# In Lua, since no RPM provides a shell here.
%post -p <lua>
os.execute("[ ! -d /run/systemd/system ] || systemctl restart lab-agent")

%files
/usr/share/lab-web
