; The app is installed for all users: there an agent cannot replace it, and a per-user install
; would land in the data folder, %LOCALAPPDATA%\Drawbridge.

; MCP clients keep launchers running. Windows will not replace a running program, but lets it be renamed.
!macro SET_LAUNCHER_ASIDE
  ${If} ${FileExists} "$INSTDIR\drawbridge.exe"
    Push $0
    GetTempFileName $0 "$INSTDIR"
    Delete "$0"
    Rename "$INSTDIR\drawbridge.exe" "$0"
    Delete /REBOOTOK "$0"
    SetRebootFlag false
    Pop $0
  ${EndIf}
!macroend

!macro NSIS_HOOK_PREINSTALL
  ; Asking first means that Cancel leaves the launcher in its place.
  !insertmacro CheckIfAppIsRunning "$INSTDIR\${MAINBINARYNAME}.exe" "${PRODUCTNAME}"
  !insertmacro SET_LAUNCHER_ASIDE
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro CheckIfAppIsRunning "$INSTDIR\${MAINBINARYNAME}.exe" "${PRODUCTNAME}"
  !insertmacro SET_LAUNCHER_ASIDE
!macroend
