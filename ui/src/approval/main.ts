import '../theme.css'; document.title='Drawbridge';
