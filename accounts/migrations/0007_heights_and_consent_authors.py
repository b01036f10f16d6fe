import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

_COPY_CONSENT_AUTHORS = """
UPDATE accounts_consent c SET author_name = COALESCE(NULLIF(u.name, ''), u.email), author_role = u.role
    FROM accounts_user u WHERE u.id = c.recorded_by_id
"""


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0006_append_only'),
    ]

    operations = [
        migrations.AddField(
            model_name='consent',
            name='author_name',
            field=models.CharField(blank=True, max_length=254),
        ),
        migrations.AddField(
            model_name='consent',
            name='author_role',
            field=models.CharField(blank=True, choices=[('admin', 'Admin'), ('clinician', 'Clinician'), ('patient', 'Patient'), ('carer', 'Carer')], max_length=16),
        ),
        migrations.AlterField(
            model_name='patient',
            name='height_cm',
            field=models.FloatField(blank=True, help_text='Without it, walks have no speed or step length in metres.', null=True, validators=[django.core.validators.MinValueValidator(50), django.core.validators.MaxValueValidator(250)], verbose_name='height in cm'),
        ),
        migrations.CreateModel(
            name='HeightMeasurement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('measured_on', models.DateField(default=django.utils.timezone.localdate)),
                ('height_cm', models.FloatField()),
                ('patient', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='heights', to='accounts.patient')),
            ],
            options={
                'ordering': ('measured_on',),
                'constraints': [models.UniqueConstraint(fields=('patient', 'measured_on'), name='one_height_per_day')],
            },
        ),
        migrations.RunSQL(_COPY_CONSENT_AUTHORS, migrations.RunSQL.noop),
    ]
